"""The parent process: from a tournament to stored results."""
