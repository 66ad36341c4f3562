;; A mod with no SDK: embers cool, and are removed once they are cold.
;; docs/abi.md explains the calls, and docs/abi-reference.md has each layout.
(module
  (import "modhost" "submit" (func $submit (param $records i32) (param $length i32)))
  (import "modhost" "lookup" (func $lookup
    (param $request i32) (param $keys i32) (param $keyCount i32)
    (param $counts i32) (param $rows i32) (param $rowCapacity i32) (result i32)))
  (memory (export "memory") 1)

  ;; The declarations, at 0 to 240. Each record starts at a multiple of 8 with its kind and its size.
  ;; Numbers are little-endian, and memory that no segment fills is zeros.

  ;; DeclareType (1), 8 + 8 + 5 bytes: type 1 is a component of 4 bytes.
  (data (i32.const 0) "\01\00\00\00" "\15\00\00\00" "\04\00\00\00" "\00\00\00\00" "Ember")
  ;; DeclareField (2), 8 + 140 + 4 bytes: at offset 0, one Float32 (10). Its name follows the whole body.
  (data (i32.const 24) "\02\00\00\00" "\98\00\00\00" "\00\00\00\00" "\01\00\00\00" "\0a")
  (data (i32.const 172) "Heat")
  ;; DeclareDefault (3), 8 + 4 bytes: 100.0.
  (data (i32.const 176) "\03\00\00\00" "\0c\00\00\00" "\00\00\c8\42")
  ;; DeclareSystem (9), 8 + 20 + 4 bytes: a body of zeros is a system that runs on every tick.
  (data (i32.const 192) "\09\00\00\00" "\20\00\00\00")
  (data (i32.const 220) "cool")
  ;; DeclareAccess (10), 8 + 8 bytes: type 1 is a column (0) that the system writes (1).
  (data (i32.const 224) "\0a\00\00\00" "\10\00\00\00" "\01\00\00\00" "\00\01")

  ;; The look-up BatchEntities (128), which has no body. Its count goes to 248.
  (data (i32.const 240) "\80\00\00\00" "\08\00\00\00")
  ;; The command Despawn (35), 8 + 16 bytes. Its entity, at 264, is filled in for each use.
  (data (i32.const 256) "\23\00\00\00" "\18\00\00\00")

  (global $buffer i32 (i32.const 512))
  ;; Room for a batch's handles, after the host's buffer.
  (global $handles (mut i32) (i32.const 0))

  (func $declare (export "modhost_v1_declare") (param i32) (result i32)
    (call $submit (i32.const 0) (i32.const 240))
    (i32.const 0))

  (func $reserve (export "modhost_v1_reserve") (param $size i32) (result i32)
    (local $missing i32)
    (global.set $handles (i32.add (global.get $buffer) (local.get $size)))
    ;; A row takes 4 bytes of the buffer and its handle 8, so the handles need twice the size at most.
    (local.set $missing (i32.sub
      (i32.add (i32.const 1) (i32.shr_u
        (i32.add (global.get $handles) (i32.mul (local.get $size) (i32.const 2)))
        (i32.const 16)))
      (memory.size)))
    (if (i32.gt_s (local.get $missing) (i32.const 0))
      (then (drop (memory.grow (local.get $missing)))))
    (global.get $buffer))

  ;; With several systems, this would first branch on the frame's System, at offset 24.
  (func $cool (export "modhost_v1_run") (param $frame i32) (result i32)
    (local $rows i32) (local $ember i32) (local $handle i32) (local $loss f32) (local $heat f32)
    (local.set $rows (i32.load offset=28 (local.get $frame)))
    ;; 60 a second, times the frame's Delta.
    (local.set $loss (f32.mul (f32.const 60) (f32.load offset=36 (local.get $frame))))
    ;; The first slot follows the frame's 48 bytes, and starts with its column's address.
    (local.set $ember (i32.load offset=48 (local.get $frame)))
    (local.set $handle (global.get $handles))
    (drop (call $lookup (i32.const 240) (i32.const 0) (i32.const 1) (i32.const 248) (local.get $handle) (local.get $rows)))

    ;; A system with a query is never called without rows.
    (loop $next
      (local.set $heat (f32.sub (f32.load (local.get $ember)) (local.get $loss)))
      (f32.store (local.get $ember) (local.get $heat))
      (if (f32.le (local.get $heat) (f32.const 0))
        (then
          (i64.store (i32.const 264) (i64.load (local.get $handle)))
          (call $submit (i32.const 256) (i32.const 24))))
      (local.set $ember (i32.add (local.get $ember) (i32.const 4)))
      (local.set $handle (i32.add (local.get $handle) (i32.const 8)))
      (br_if $next (local.tee $rows (i32.sub (local.get $rows) (i32.const 1)))))

    ;; Continue with the next batch.
    (i32.const 0)))
