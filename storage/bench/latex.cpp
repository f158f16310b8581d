#include "storage/bench/bench_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weedscope {
namespace {

std::string escaped(std::string_view text)
{
    // The brackets and the star would be taken for an option of the \\ before them.
    // clang-format off
    constexpr std::array<std::pair<std::string_view, std::string_view>, 19> commands = {{
        {"\\", "\\textbackslash{}"}, {"{", "\\{"}, {"}", "\\}"}, {"$", "\\$"}, {"&", "\\&"}, {"#", "\\#"},
        {"%", "\\%"}, {"_", "\\_"}, {"^", "\\textasciicircum{}"}, {"~", "\\textasciitilde{}"}, {"<", "\\textless{}"},
        {">", "\\textgreater{}"}, {"|", "\\textbar{}"}, {"[", "{[}"}, {"]", "{]}"}, {"*", "{*}"},
        {" ± ", R"(\,$\pm$\,)"}, {"±", "$\\pm$"}, {"–", "--"}}};
    // clang-format on
    std::string result;
    while (!text.empty()) {
        const auto* command =
            std::ranges::find_if(commands, [&](const auto& each) { return text.starts_with(each.first); });
        if (command != commands.end())
            result += command->second;
        else
            result += static_cast<unsigned char>(text[0]) < ' ' ? ' ' : text[0];
        text.remove_prefix(command != commands.end() ? command->first.size() : 1);
    }
    return result;
}

std::string lineOf(std::vector<std::string> cells)
{
    std::ranges::transform(cells, cells.begin(), escaped);
    return fmt::format("    {} \\\\\n", fmt::join(cells, " & "));
}

std::string floatOf(std::size_t columns, const std::string& body, bool isFirst, const std::string& notes)
{
    return fmt::format(R"(\begin{{table*}}
  \caption{{Time and power per image on each device{}
  \footnotesize
  \setlength{{\tabcolsep}}{{2pt}}
  \begin{{tabular*}}{{\textwidth}}{{@{{\extracolsep{{\fill}}}}{}l@{{}}}}
    \toprule
{}    \bottomrule
  \end{{tabular*}}
  \par\smallskip
  {}
\end{{table*}}
)",
                       isFirst ? ".}\n  \\label{tab:devices}" : ", continued.}", std::string(columns - 1, 'r'), body,
                       escaped(notes));
}

} // namespace

std::string latexOf(const Comparison& comparison)
{
    // A float cannot break across pages.
    constexpr std::size_t linesOnAPage = 44;
    const std::vector<std::vector<std::string>> cells = cellsOf(comparison);
    const std::size_t columns = cells[0].size();
    std::string floats;
    std::string body;
    std::size_t lines = 0;
    auto line = cells.begin();
    for (const Series& series : comparison) {
        if (lines > 0 && lines + series.rows.size() > linesOnAPage) {
            floats += floatOf(columns, lineOf(cells[0]) + std::exchange(body, {}), floats.empty(), {});
            lines = 0;
        }
        // With no width of its own, so that it does not take the room between the columns.
        body += fmt::format(R"(    \midrule
    \multicolumn{{{}}}{{@{{}}l}}{{\rlap{{\parbox[t]{{\textwidth}}{{\textbf{{{}}}: {}\strut}}}}}} \\
)",
                            columns, escaped(series.name), escaped(series.details()));
        for (std::size_t row = 0; row < series.rows.size(); ++row)
            body += lineOf(*++line);
        lines += series.rows.size() + 3;
    }
    return "% Needs \\usepackage{booktabs}.\n" + floats +
           floatOf(columns, lineOf(cells[0]) + body, floats.empty(),
                   fmt::to_string(fmt::join(notesOn(comparison, false), " ")));
}

} // namespace weedscope
