"""What several commands use: options, plug-ins, seats and the terminal."""
