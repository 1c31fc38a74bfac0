"""The servers and pages: the participants' and the studio's."""
