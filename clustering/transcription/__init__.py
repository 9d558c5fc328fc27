"""Who said what: hearing words, putting them onto labels, and reading and writing transcripts."""
