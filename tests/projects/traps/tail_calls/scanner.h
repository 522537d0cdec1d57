#pragma once

struct scanner {
  long left;
  long words;
  int (*in_word)(struct scanner*);
  int (*in_gap)(struct scanner*);
};

int next_is_space(struct scanner* scanner);
int in_word(struct scanner* scanner);
int in_gap(struct scanner* scanner);
