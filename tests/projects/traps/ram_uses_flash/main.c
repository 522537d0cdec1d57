int erase_sector(int sector);

int main(void) {
  return erase_sector(4) != 65;
}
