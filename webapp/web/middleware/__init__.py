"""Middleware: the hooks that every request passes through."""
