#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>

#include "image.h"

namespace smartest::emulator {

// The whole address space, with a journal that can undo writes. Registers keep their last written
// value here too. Pages are allocated on first access.
class Memory {
 public:
  static constexpr unsigned kPageBits = 12;
  static constexpr Address kPageSize = 1U << kPageBits;

  struct Mark {
    std::size_t journal_size = 0;
    std::uint64_t hash = 0;
  };

  // RAM begins as `ram_fill`, other memory as erased flash, and registers as zero.
  Memory(const Image& image, std::uint8_t ram_fill);

  // `size` is at most 4. Once the memory is exhausted, new pages read as 0 and ignore writes.
  std::uint32_t read(Address address, unsigned size) {
    std::uint32_t value = 0;
    if (ensure_page(address) && ensure_page(address + size - 1))
      std::memcpy(&value, &bytes_[address], 4);
    return size == 4 ? value : value & ((1U << 8 * size) - 1);
  }
  void write(Address address, unsigned size, std::uint32_t value);

  // For the processor to fetch from. `span` is of whole pages.
  std::uint8_t* get_host_address(Span span);

  Mark create_mark();
  void rewind(const Mark& mark);

  // Equal whenever the contents are.
  std::uint64_t get_hash() const { return hash_; }
  std::uint64_t get_write_count() const { return write_count_; }
  std::uint64_t get_saved_page_count() const { return saved_page_count_; }
  bool is_exhausted() const { return exhausted_; }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(void* start) const;
  };
  template <typename Item>
  using Mapping = std::unique_ptr<Item[], Unmap>;
  template <typename Item>
  static Mapping<Item> reserve_mapping(std::size_t count);

  struct SavedPage {
    Address address;
    std::array<std::uint8_t, kPageSize> bytes;
  };

  bool ensure_page(Address address) {
    return epochs_[address >> kPageBits] != 0 || fill_page(address);
  }
  bool fill_page(Address address);
  bool save_page(Address address);

  const Image& image_;
  std::uint8_t ram_fill_;
  Mapping<std::uint8_t> bytes_;
  Mapping<std::uint32_t> epochs_;  // When each page was last saved; 0 if it was never touched.
  std::uint32_t epoch_ = 1;
  std::deque<SavedPage> journal_;
  std::size_t page_count_ = 0;
  std::uint64_t hash_ = 0;
  std::uint64_t write_count_ = 0;
  std::uint64_t saved_page_count_ = 0;
  bool exhausted_ = false;
};

}  // namespace smartest::emulator
