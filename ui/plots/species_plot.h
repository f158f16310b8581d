#pragma once

#include "storage/survey/summary.h"
#include "ui/plots/drawing.h"

namespace weedscope::ui {

/// A bar for each species, and a hollow one for the unsure if there are any; all of equal heights.
struct SpeciesPlot {
    struct Bar {
        /// None for the unsure.
        SpeciesId species = noSpecies;
        QString name;
        QColor colour;
        std::int64_t records = 0;
        /// The others are dimmed if there is one.
        bool chosen = false;
    };

    SpeciesPlot() = default;
    SpeciesPlot(const Survey& survey, const Summary& summary);

    /// Shows the first nine's keys.
    bool numbered = false;
    std::vector<Bar> bars;

    void operator()(QPainter& painter, const QRectF& frame, const Ink& ink) const;
    [[nodiscard]] QSize printSize() const;
};

} // namespace weedscope::ui
