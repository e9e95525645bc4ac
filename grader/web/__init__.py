"""The server: a Django project. It holds no statistics and no marking rules."""
