"""Reading, writing and validating images, and converting their colours."""
