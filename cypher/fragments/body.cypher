// A note's body, as far as the read wants it (graph/read/long_text.py).
CASE WHEN $no_text THEN '' WHEN size(this.body) > $longest THEN size(this.body) ELSE this.body END
