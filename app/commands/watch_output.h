#pragma once

#include "app/console/table.h"
#include "ui/session/watch_news.h"

// What `weedscope watch` prints.
namespace weedscope::commands {

class FrameLines {
public:
    FrameLines(console::Format format, const ui::WatchRequest& request, std::vector<std::string> classes);

    /// Empty for JSON.
    [[nodiscard]] std::string heading() const;
    /// One line, or in CSV a row for each result.
    [[nodiscard]] std::string textOf(const ui::WatchedFrame& frame) const;
    /// For when all has ended.
    [[nodiscard]] std::vector<std::string> summaryOf(const ui::WatchStatus& status) const;

private:
    [[nodiscard]] bool isUnsure(const Answer& answer) const;
    [[nodiscard]] console::Json frameJson(const ui::WatchedFrame& frame) const;
    [[nodiscard]] console::Json resultJson(const Answer& answer, const Followed& followed) const;
    [[nodiscard]] std::string tableLine(const ui::WatchedFrame& frame) const;
    [[nodiscard]] std::string csvRows(const ui::WatchedFrame& frame) const;
    [[nodiscard]] std::string countsText(const PlantCounts& counts) const;

    console::Format m_format;
    const ui::WatchRequest& m_request;
    std::vector<std::string> m_classes;
    std::vector<int> m_widths = {6, -7, -10, 0};
};

} // namespace weedscope::commands
