#include "storage/bench/bench_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace weedscope {
namespace {

std::string escaped(std::string_view text)
{
    // The brackets and the star would be taken for an option of the \\ before them.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 19> commands = {{{"\\", "\\textbackslash{}"},
                                                                                         {"{", "\\{"},
                                                                                         {"}", "\\}"},
                                                                                         {"$", "\\$"},
                                                                                         {"&", "\\&"},
                                                                                         {"#", "\\#"},
                                                                                         {"%", "\\%"},
                                                                                         {"_", "\\_"},
                                                                                         {"^", "\\textasciicircum{}"},
                                                                                         {"~", "\\textasciitilde{}"},
                                                                                         {"<", "\\textless{}"},
                                                                                         {">", "\\textgreater{}"},
                                                                                         {"|", "\\textbar{}"},
                                                                                         {"[", "{[}"},
                                                                                         {"]", "{]}"},
                                                                                         {"*", "{*}"},
                                                                                         {" ± ", "\\,$\\pm$\\,"},
                                                                                         {"±", "$\\pm$"},
                                                                                         {"–", "--"}}};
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

} // namespace

std::string latexOf(const Comparison& comparison)
{
    const std::vector<std::vector<std::string>> cells = cellsOf(comparison);
    const std::size_t columns = cells[0].size();
    auto line = cells.begin();
    std::string body = lineOf(*line++);
    for (const Series& series : comparison) {
        body += fmt::format(
            "    \\midrule\n    \\multicolumn{{{}}}{{@{{}}p{{\\textwidth}}@{{}}}}{{\\textbf{{{}}}: {}}} \\\\\n",
            columns, escaped(series.name), escaped(series.details()));
        for (std::size_t row = 0; row < series.rows.size(); ++row)
            body += lineOf(*line++);
    }
    return fmt::format(R"(% Needs \usepackage{{booktabs}}.
\begin{{table*}}
  \caption{{Time and power per image on each device.}}
  \label{{tab:devices}}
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
                       std::string(columns - 1, 'r'), body,
                       escaped(fmt::to_string(fmt::join(notesOn(comparison), " "))));
}

} // namespace weedscope
