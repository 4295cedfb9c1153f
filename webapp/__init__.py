"""gaintree's site and commands, built on the library `gaintree`."""
