void erase_page(void);

int main(void) {
  erase_page();
  return 0;
}
