#pragma once

#include "engine/core/progress.h"
#include "ui/plots/map_scene.h"

namespace weedscope::ui {

class ComparisonSection;

struct Report {
    QString title;
    Filter filter;
    MapGround ground;
    /// A treatment map is added if there is a plan.
    std::optional<TreatmentPlan> plan;
    /// Two days to compare, or none.
    std::vector<std::string> days;
    std::optional<int> photosPerSpecies;
    /// Null for none.
    const ComparisonSection* comparison = nullptr;
};

/// Writes the PDF of the filter's records, and returns the photos that it could not show. A map that it has to leave
/// out adds a message.
std::vector<Failure> writeReport(const Survey& survey, const Report& report, const std::filesystem::path& file,
                                 const Progress& progress, std::vector<std::string>& messages);

} // namespace weedscope::ui
