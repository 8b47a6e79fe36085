({{ shown(this) }} OR $everything OR this.id IN $own)
