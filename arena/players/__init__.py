"""One running bot: in this process, in a sandboxed one, or as a program."""
