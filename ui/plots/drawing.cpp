#include "ui/plots/drawing.h"

#include "ui/plots/species_colour.h"

#include <QLocale>

#include <cmath>

namespace weedscope::ui {

QColor Ink::muted() const
{
    return mixed(paper, text, 0.68);
}

QColor Ink::line() const
{
    return mixed(paper, text, 0.2);
}

QColor Ink::shade() const
{
    return mixed(paper, text, 0.05);
}

QColor colourOf(const Survey& survey, SpeciesId species)
{
    return speciesColour(survey.species()[species].position, survey.species()[species].isWeed);
}

QColor mixed(const QColor& from, const QColor& to, double share)
{
    const auto mix = [share](int a, int b) { return qRound(std::lerp(a, b, share)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor readableOn(const QColor& colour)
{
    return qGray(colour.rgb()) > 135 ? Qt::black : Qt::white;
}

QString confidenceText(double confidence)
{
    return QCoreApplication::translate("Plots", "%L1%").arg(static_cast<int>(100 * confidence + 1e-9));
}

QString percentText(std::optional<double> share)
{
    if (share && *share > 0 && *share < 0.0005)
        return '<' + percentText(0.001);
    return share ? QCoreApplication::translate("Plots", "%L1%").arg(100 * *share, 0, 'f', 1) : QString("–");
}

QString hectaresText(double hectares)
{
    return QCoreApplication::translate("Plots", "%L1 ha").arg(hectares, 0, 'f', hectares > 0 && hectares < 0.1 ? 4 : 2);
}

QFont scaled(QFont font, double scale, bool bold)
{
    if (font.pixelSize() > 0)
        font.setPixelSize(qRound(font.pixelSize() * scale));
    else
        font.setPointSizeF(font.pointSizeF() * scale);
    font.setBold(bold);
    return font;
}

double lineHeight(const QPainter& painter)
{
    return painter.fontMetrics().height();
}

double textWidth(const QPainter& painter, const QString& text)
{
    return QFontMetricsF(painter.font(), painter.device()).horizontalAdvance(text) + 1;
}

void drawLine(QPainter& painter, const QRectF& frame, const QString& text, const QColor& colour,
              Qt::Alignment alignment, Qt::TextElideMode elide)
{
    painter.setPen(colour);
    painter.drawText(frame, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     QFontMetricsF(painter.font(), painter.device()).elidedText(text, elide, frame.width()));
}

void drawSwatch(QPainter& painter, const QRectF& frame, const QColor& colour, const Ink& ink)
{
    painter.setPen(QPen(mixed(colour, ink.text, 0.35), 0.8));
    painter.setBrush(colour);
    painter.drawRect(frame);
}

QImage toQt(const Image& image)
{
    return QImage(image.pixels.data(), image.size.width, image.size.height, 3L * image.size.width,
                  QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

QRectF fitted(const QSizeF& size, const QRectF& frame)
{
    QRectF inside({}, size.scaled(frame.size(), Qt::KeepAspectRatio));
    inside.moveCenter(frame.center());
    return inside;
}

} // namespace weedscope::ui
