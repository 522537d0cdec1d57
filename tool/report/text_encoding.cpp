#include "report/text_encoding.h"

#include <iconv.h>

namespace smartest {

std::string decode_to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return std::string(bytes.substr(3));
  std::string input(bytes);
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return input;

  // A 2-byte code unit expands to at most 3 bytes. Conversion stops at an invalid sequence.
  std::string output(input.size() * 2, '\0');
  char* input_cursor = input.data();
  char* output_cursor = output.data();
  std::size_t input_remaining = input.size();
  std::size_t output_remaining = output.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &input_cursor, &input_remaining, &output_cursor, &output_remaining);
  iconv_close(converter);
  output.resize(output.size() - output_remaining);
  return output;
}

}  // namespace smartest
