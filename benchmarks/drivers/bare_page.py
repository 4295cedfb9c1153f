"""A Flask page that does nothing, on the server that gaintree uses. It prints its port."""

from flask import Flask
from waitress.server import create_server

from webapp.web.middleware.request_queues import THREADS

app = Flask(__name__)
app.add_url_rule("/", "page", lambda: "<!doctype html><title>Bare</title><p>Hello")
server = create_server(app, host="127.0.0.1", port=0, threads=THREADS, asyncore_use_poll=True)
print(getattr(server, "effective_port", ""), flush=True)
server.run()
