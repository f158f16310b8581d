#include "ui/plots/plot_file.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "storage/export/destination.h"
#include "ui/session/paths.h"

#include <QBuffer>
#include <QPdfWriter>

namespace weedscope::ui {
namespace {

constexpr auto smooth = QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::SmoothPixmapTransform;

} // namespace

QFont printFont()
{
    QFont font("DejaVu Sans");
    font.setPixelSize(12);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

void writePdf(const std::filesystem::path& file, const QString& title, const QPageSize& size,
              const std::function<void(QPainter&, const std::function<void()>&)>& draw)
{
    // QPdfWriter reports no failed write, but the file that it writes to does.
    QFile output(toText(file));
    if (output.open(QIODevice::WriteOnly)) {
        QPdfWriter pdf(&output);
        pdf.setTitle(title);
        pdf.setCreator("weedscope");
        pdf.setResolution(96);
        pdf.setPageLayout({size, QPageLayout::Portrait, {}});
        QPainter painter(&pdf);
        painter.setRenderHints(smooth);
        painter.setFont(printFont());
        draw(painter, [&] { pdf.newPage(); });
    }
    if (output.error() != QFile::NoError || !output.flush())
        throw FileError(file, "cannot be written: " + output.errorString().toStdString());
}

void writePicture(const std::filesystem::path& file, const QImage& picture)
{
    const bool isJpeg = file.extension() == ".jpg";
    QBuffer bytes;
    if (!picture.save(&bytes, isJpeg ? "JPEG" : "PNG", isJpeg ? 90 : -1))
        throw FileError(file, "the picture cannot be encoded");
    writeStream(file, [&](std::ostream& out) { out.write(bytes.data().constData(), bytes.data().size()); });
}

void checkPlotName(const std::filesystem::path& file)
{
    if (const std::string extension = caseFolded(file.extension().native()); extension != ".png" && extension != ".pdf")
        throw FileError(file, "a plot's name must end in .png or .pdf");
}

void writePlot(const std::filesystem::path& file, const Plot& plot, QSize size)
{
    checkPlotName(file);
    const QRectF frame = QRectF({}, size).adjusted(12, 12, -12, -12);
    if (caseFolded(file.extension().native()) == ".pdf") {
        writePdf(file, toText(file.stem()), QPageSize(QSizeF(size) / 96, QPageSize::Inch, {}, QPageSize::ExactMatch),
                 [&](QPainter& painter, const auto& /*newPage*/) { plot(painter, frame, {}); });
        return;
    }
    constexpr int sharpness = 3;
    QImage picture(size * sharpness, QImage::Format_RGB32);
    picture.fill(Qt::white);
    {
        QPainter painter(&picture);
        painter.setRenderHints(smooth);
        painter.setFont(printFont());
        painter.scale(sharpness, sharpness);
        plot(painter, frame, {});
    }
    picture.setDotsPerMeterX(qRound(sharpness * 96 / 0.0254));
    picture.setDotsPerMeterY(picture.dotsPerMeterX());
    picture.setText("Software", pictureMark);
    writePicture(file, picture);
}

} // namespace weedscope::ui
