#include "memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

#include "support/random.h"

namespace smartest::emulator {

static_assert(std::endian::native == std::endian::little);

namespace {

constexpr std::size_t kMaxPages =
    64 << 20 >> Memory::kPageBits;  // For touched pages, and again for the journal.

std::uint64_t hash_word(Address address, const std::uint8_t* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes + address, 4);
  return Random(std::uint64_t{address} << 32 | word).next();
}

}  // namespace

void Memory::Unmap::operator()(void* start) const {
  munmap(start, size);
}

template <typename Item>
Memory::Mapping<Item> Memory::reserve_mapping(std::size_t count) {
  const std::size_t size = count * sizeof(Item);
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  madvise(start, size, MADV_NOHUGEPAGE);
  return {static_cast<Item*>(start), Unmap{size}};
}

Memory::Memory(const Image& image, std::uint8_t ram_fill)
    : image_(image),
      ram_fill_(ram_fill),
      bytes_(reserve_mapping<std::uint8_t>((std::size_t{1} << 32) + kPageSize)),
      epochs_(reserve_mapping<std::uint32_t>(std::size_t{1} << (32 - kPageBits))) {
  if (image.rom) std::ranges::copy(image.rom->bytes, get_host_address(*image.rom));
  for (const Image::Section& section : image.sections) {
    const auto size = static_cast<std::uint32_t>(section.bytes.size());
    std::ranges::copy(section.bytes, get_host_address({section.load_address, size}));
  }
}

bool Memory::fill_page(Address address) {
  exhausted_ |= page_count_ == kMaxPages;
  if (page_count_ == kMaxPages) return false;
  ++page_count_;
  const Address page = address & ~(kPageSize - 1);
  const int value = !image_.is_memory(page + kPageSize / 2) ? 0
                    : image_.is_ram(page)                   ? ram_fill_
                                                            : 0xff;
  std::memset(&bytes_[page], value, kPageSize);
  epochs_[address >> kPageBits] = 1;
  return true;
}

bool Memory::save_page(Address address) {
  std::uint32_t& epoch = epochs_[address >> kPageBits];
  if (epoch == epoch_) return true;
  exhausted_ |= journal_.size() == kMaxPages;
  if (journal_.size() == kMaxPages || !ensure_page(address)) return false;
  SavedPage& saved = journal_.emplace_back(SavedPage{address & ~(kPageSize - 1), {}});
  std::memcpy(saved.bytes.data(), &bytes_[saved.address], kPageSize);
  epoch = epoch_;
  ++saved_page_count_;
  return true;
}

void Memory::write(Address address, unsigned size, std::uint32_t value) {
  ++write_count_;
  const Address first = address & ~3U;
  const Address last = (address + size - 1) & ~3U;
  if (last < first || !save_page(first) || !save_page(last)) return;
  const auto toggle_hash = [&] {
    hash_ ^= hash_word(first, bytes_.get());
    if (last != first) hash_ ^= hash_word(last, bytes_.get());
  };
  toggle_hash();
  if (size == 4) {
    std::memcpy(&bytes_[address], &value, 4);
  } else {
    for (unsigned i = 0; i < size; ++i) bytes_[address + i] = value >> 8 * i & 0xff;
  }
  toggle_hash();
}

std::uint8_t* Memory::get_host_address(Span span) {
  for (Address offset = 0; offset < span.size; offset += kPageSize)
    ensure_page(span.address + offset);
  if (span.size > 0) ensure_page(span.end() - 1);
  return &bytes_[span.address];
}

Memory::Mark Memory::create_mark() {
  ++epoch_;
  return {journal_.size(), hash_};
}

void Memory::rewind(const Mark& mark) {
  for (; journal_.size() > mark.journal_size; journal_.pop_back()) {
    std::ranges::copy(journal_.back().bytes, &bytes_[journal_.back().address]);
  }
  ++epoch_;
  hash_ = mark.hash;
  exhausted_ = false;
}

}  // namespace smartest::emulator
