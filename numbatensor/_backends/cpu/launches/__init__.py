"""From a loop nest to a program for the launcher."""
