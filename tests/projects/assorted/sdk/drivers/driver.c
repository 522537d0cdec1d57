int driver(int value) {
  int steps = 1;
  for (int i = 7; i < value; i += 3) steps += value % i == 2 ? 5 : value / 9;
  return steps;
}
