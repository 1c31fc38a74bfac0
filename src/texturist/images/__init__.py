"""The one way in and out for pictures: reading, writing, checking and colour."""
