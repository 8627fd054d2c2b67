"""The HTTP server: sign-in, logs, uploads and the routes beside Dash's own."""
