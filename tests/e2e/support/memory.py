"""One token's view of a user's memories."""


class Client:
    def __init__(self, seamline, role, user="ann"):
        self.seamline = seamline
        self.token = seamline.token(role, user)

    def send(self, method, path, body=None):
        return self.seamline.api(self.token, method, path, body)

    def get(self, path):
        reply = self.send("GET", path)
        assert reply.status == 200, reply.text
        return reply.json()

    def write(self, value, key=None, **fields):
        """Returns the write gate's outcome."""
        reply = self.send("POST", "/memories", {"value": value, "key": key, **fields})
        assert reply.status == 200, reply.text
        return reply.json()

    def decide(self, outcome, decision):
        return self.send("POST", f"/approvals/{outcome['approval_id']}/{decision}")

    def entries(self):
        return self.get("/memories?limit=1000")["memories"]

    def values(self):
        return [entry["value"] for entry in self.entries()]
