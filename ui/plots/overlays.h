#pragma once

#include "engine/imaging/heat_map.h"
#include "ui/plots/drawing.h"

// What is drawn over a photo. `frame` is where the whole photo lies.
namespace weedscope::ui {

QRectF placeOf(Box box, Size photo, const QRectF& frame);

/// Tints each tile of a weed in its colour; one that is unsure is only outlined, and so is a found box of no weed.
void drawTiles(QPainter& painter, const QRectF& frame, const Survey& survey, const SurveyPhoto& photo);

/// Darkens where the model does not see the species, and warms where it does.
void drawHeat(QPainter& painter, const QRectF& frame, const HeatMap& heat);

struct LegendEntry {
    QString text;
    QColor colour;
    bool hollow = false;
};

using Legend = std::vector<LegendEntry>;

/// The species of a tiled photo, each with its cover.
Legend coverLegend(const Survey& survey, std::uint32_t photo);

/// Entries flow in at most eight lines.
double legendHeight(const QPainter& painter, const Legend& legend, double width);
void drawLegend(QPainter& painter, const QRectF& frame, const Legend& legend, const Ink& ink);

/// A photo with its tiles, over its legend.
void drawTiledPhoto(QPainter& painter, const QRectF& frame, const QImage& picture, const Survey& survey,
                    std::uint32_t photo);

} // namespace weedscope::ui
