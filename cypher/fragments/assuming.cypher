// Goes before a read that assumes the caller's access, and says whether it still holds.
{{ access_terms(terms) }}
WITH terms = $access_terms AS holds
