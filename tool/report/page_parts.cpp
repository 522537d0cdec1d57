#include "report/page_parts.h"

namespace smartest {

Html render_section(const char* title, const std::string& lead, const Html& body) {
  if (body.markup.empty()) return {};
  return html("<section><h2>{}</h2><p class=\"lead\">{}</p>\n{}</section>\n", title, lead, body);
}

Html render_table(const std::vector<std::string>& headings, const Html& rows) {
  if (rows.markup.empty()) return {};
  Html head;
  for (const auto& heading : headings) {
    head += heading.starts_with('#') ? html(R"(<th class="n">{}</th>)", heading.substr(1))
                                     : html("<th>{}</th>", heading);
  }
  return html("<table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table>", head, rows);
}

Html render_number_cell(const std::string& text) {
  return html(R"(<td class="n">{}</td>)", text);
}

Html render_scroll_box(const Html& contents) {
  return contents.markup.empty() ? contents : html(R"(<div class="tall">{}</div>)", contents);
}

}  // namespace smartest
