"""An author's and an organiser's chores: init, new, check and submit."""
