"""From what a course site gives an instructor to each student's bot. Nothing here runs one."""
