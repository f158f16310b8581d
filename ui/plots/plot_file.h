#pragma once

#include "ui/plots/drawing.h"

#include <QPageSize>

namespace weedscope::ui {

/// The font of everything that is drawn for a file, whatever the desktop's.
QFont printFont();

/// In units of 1/96 inch. `draw` calls `newPage` between pages. Throws FileError.
void writePdf(const std::filesystem::path& file, const QString& title, const QPageSize& size,
              const std::function<void(QPainter&, const std::function<void()>& newPage)>& draw);

/// JPEG or PNG, by the extension. Throws FileError.
void writePicture(const std::filesystem::path& file, const QImage& picture);

/// Throws FileError unless it ends in .png or .pdf.
void checkPlotName(const std::filesystem::path& file);

/// On white, as a PDF if the file's name says so and otherwise as a PNG at 288 dpi.
void writePlot(const std::filesystem::path& file, const Plot& plot, QSize size);

} // namespace weedscope::ui
