"""Complete tasks that combine the lower packages: stimuli, materials and inspection."""
