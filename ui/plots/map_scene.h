#pragma once

#include "storage/survey/map_settings.h"
#include "ui/plots/overlays.h"

namespace weedscope::ui {

/// What lies under the photos.
struct MapGround {
    Boundary boundary;
    QImage backdrop;
    Area backdropArea;
};

/// Throws FileError.
MapGround loadGround(const MapSettings& settings);

enum class MapMode : std::uint8_t { Species, Density, Treatment };

struct MapChoice {
    MapMode mode = MapMode::Species;
    TreatmentPlan plan;
    /// Two days to set side by side; none for one map of them all.
    std::vector<std::string> days = {};
};

/// One map, ready to draw at any scale.
struct MapScene {
    struct Mark {
        Patch patch;
        QRgb colour = 0;
        bool unsure = false;
        /// Or unsure, and so perhaps one.
        bool weed = false;
        RecordRef record;
    };

    QString title;
    /// Weeds come last, so that they are drawn on top.
    std::vector<Mark> marks;
    std::vector<std::pair<Area, QRgb>> cells;
    Legend legend;
    /// Of the marks.
    Area extent;
    /// Why there are no marks or no cells.
    QString problem;
};

/// Species show the filter's records. Density is that of the filter's species, or of all weeds, and treatment follows
/// the plan; both count every record in the filter's scope. Two days share one grid.
std::vector<MapScene> mapScenes(const Survey& survey, const Filter& filter, const MapGround& ground,
                                const MapChoice& choice);

/// As "Lantana and Parthenium, cells of 10 m, buffer 2 m".
QString describe(const Survey& survey, const TreatmentPlan& plan);

} // namespace weedscope::ui
