const char name[] = "board";
