"""The operations behind the commands. `tfenv` itself exports them."""
