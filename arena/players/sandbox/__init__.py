"""What a bot's process may reach, and the kernel's means of holding it to that."""
