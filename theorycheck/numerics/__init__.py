"""Numbers that several packages share: exact figures, decimals, spans and confidence limits."""
