"""Results as files and as text, and the journal from which an evaluation resumes."""
