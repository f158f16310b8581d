#pragma once

#include "ui/charts/printed_chart.h"
#include "ui/report/pages.h"

namespace weedscope::ui {

/// The report's table and charts of bench results. Make it on the GUI thread, and add it on any.
class ComparisonSection {
    Q_DECLARE_TR_FUNCTIONS(ComparisonSection)

public:
    explicit ComparisonSection(Comparison comparison, int batch = 0);

    void addTo(Pages& pages) const;
    /// As a report of its own. Throws FileError.
    void write(const std::filesystem::path& file, const QString& title) const;

private:
    void addTable(Pages& pages) const;

    Comparison m_comparison;
    std::vector<PrintedChart> m_charts;
};

/// Of the latest results; null if the project has none.
std::shared_ptr<const ComparisonSection> comparisonSectionOf(const Project& project);

} // namespace weedscope::ui
