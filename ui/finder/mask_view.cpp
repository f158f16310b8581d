#include "ui/finder/mask_view.h"

#include "engine/finder/finder.h"
#include "engine/imaging/cutting.h"
#include "ui/plots/overlays.h"

namespace weedscope::ui {
namespace {

QImage shownPicture(const Image& picture, const Mask& mask, Size size, MaskView::Showing showing)
{
    Image shown = pictureOf(mask, size);
    if (showing == MaskView::Showing::Mask)
        return toQt(shown);
    const std::vector<std::uint8_t> inMask = shown.pixels;
    cutQuicklyInto(picture, picture.size, {}, size, shown.pixels.data());
    // Magenta, which neither leaves nor soil are.
    for (std::size_t i = 0; showing == MaskView::Showing::Both && i < inMask.size(); ++i)
        if (inMask[i] != 0)
            shown.pixels[i] = static_cast<std::uint8_t>(shown.pixels[i] / 2 + (i % 3 == 1 ? 0 : 127));
    return toQt(shown);
}

} // namespace

MaskView::MaskView() : m_note(tr("There is no picture yet."))
{
    setAccessibleName(tr("Mask and boxes"));
    setMinimumSize(360, 260);
}

void MaskView::setPicture(std::shared_ptr<const Image> picture, Size full)
{
    m_picture = std::move(picture);
    m_full = full;
    update();
}

void MaskView::setSettings(const FinderSettings& settings)
{
    m_settings = settings;
    update();
}

void MaskView::setShowing(Showing showing)
{
    m_showing = showing;
    update();
}

void MaskView::setNote(const QString& note)
{
    m_note = note;
    setPicture(nullptr, {});
}

void MaskView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_picture || m_picture->pixels.empty()) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_note);
        return;
    }
    Mask mask;
    const Finding finding = findBoxes(*m_picture, m_full, m_settings, &mask);
    const int line = fontMetrics().height() + 8;
    const QRectF frame = fitted(QSizeF(m_full.width, m_full.height), rect().adjusted(0, 0, 0, -line));
    const QSize pixels = (frame.size() * devicePixelRatioF()).toSize().expandedTo({1, 1});
    painter.drawImage(frame, shownPicture(*m_picture, mask, {pixels.width(), pixels.height()}, m_showing));
    for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::yellow, 1)}) {
        painter.setPen(pen);
        for (const Box box : finding.boxes)
            painter.drawRect(placeOf(box, m_full, frame));
    }
    const double share = static_cast<double>(std::ranges::count(mask.pixels, 255)) / mask.size.width / mask.size.height;
    QString text = tr("Boxes: %L1. The mask covers %2.").arg(finding.boxes.size()).arg(percentText(share));
    if (finding.leftOut > 0)
        text += ' ' + tr("Past the limit, and left out: %L1.").arg(finding.leftOut);
    drawLine(painter, QRectF(6, height() - line, width() - 12, line), text, palette().color(QPalette::Text));
    if (accessibleDescription() != text)
        setAccessibleDescription(text);
}

} // namespace weedscope::ui
