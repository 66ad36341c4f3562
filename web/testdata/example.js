// The example of docs/browser.md. A test runs it in the page.
export async function greet(url, print) {
  const { Client, newSecret } = await import("/client/index.js");
  const client = new Client(url, {
    name: "Robin",
    secret: newSecret(), // keep it, to be the same player next time
    handlers: {
      event(_target, type, value) {
        if (type.name === "ChatMessage") print(`${value.Sender}: ${value.Text}`);
      },
    },
  });
  await client.joined;
  const { X, Z } = client.self.get("Position");
  client.send("ChatInput", { Text: `I am at ${X}, ${Z} with ${client.self.stat("Health").Value} health` });
}
