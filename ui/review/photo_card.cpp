#include "ui/review/photo_card.h"

#include "ui/plots/drawing.h"

namespace weedscope::ui {
namespace {

struct Words {
    Q_DECLARE_TR_FUNCTIONS(PhotoCard)
};

constexpr int margin = 5;
constexpr int stripeHeight = 5;

int captionHeight(const QFontMetrics& metrics)
{
    return stripeHeight + 2 * metrics.height() + margin;
}

void paintBadge(QPainter& painter, const QRect& frame, Qt::Alignment corner, const QString& text, const QColor& colour)
{
    const QSize size = (painter.fontMetrics().size(0, text) + QSize(2 * margin + 2, 2)).boundedTo(frame.size());
    const QRect badge = QStyle::alignedRect(Qt::LeftToRight, corner, size, frame);
    painter.fillRect(badge, colour);
    drawLine(painter, badge.adjusted(margin, 0, -margin, 0), text, readableOn(colour));
}

} // namespace

int cardHeight(int width, const QFontMetrics& metrics)
{
    return width * 4 / 5 + captionHeight(metrics);
}

void paintCard(QPainter& painter, const QStyleOption& option, const Survey& survey, RecordRef ref,
               const Picture* picture)
{
    const PainterState state(painter);
    const Record& record = survey.record(ref);
    const bool unsure = survey.isUnsure(record);
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    const QColor text = option.palette.color(selected ? QPalette::HighlightedText : QPalette::Text);
    const QRect card = option.rect.adjusted(margin, margin, -margin, -margin);
    const QRect frame = card.adjusted(0, 0, 0, -captionHeight(option.fontMetrics));
    if (selected)
        painter.fillRect(option.rect, option.palette.highlight());
    if (option.state.testFlag(QStyle::State_HasFocus)) {
        painter.setPen(QPen(text, 1, Qt::DotLine));
        painter.drawRect(option.rect.adjusted(1, 1, -2, -2));
    }
    painter.fillRect(frame, option.palette.alternateBase());
    if (picture != nullptr && picture->image.isNull()) {
        painter.setPen(option.palette.color(QPalette::Text));
        painter.drawText(frame, Qt::AlignCenter | Qt::TextWordWrap, picture->problem);
    } else if (picture != nullptr) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(frame, picture->image, fitted(frame.size(), picture->image.rect()));
    }
    painter.fillRect(card.left(), frame.bottom() + 1, card.width(), stripeHeight,
                     unsure ? option.palette.color(QPalette::Mid) : colourOf(survey, record.label()));

    const QRect line(card.left(), frame.bottom() + stripeHeight + margin, card.width(), option.fontMetrics.height());
    const QString confidence = record.isReviewed() ? QString("✓") : confidenceText(record.confidence);
    const QFont font = painter.font();
    drawLine(painter, line, confidence, text, Qt::AlignRight);
    const QString name = toQt(survey.nameOf(record.label()));
    painter.setFont(scaled(font, 1, !unsure));
    drawLine(painter, line.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(confidence) - margin, 0),
             unsure ? Words::tr("%1?").arg(name) : name, text);

    painter.setFont(scaled(font, 0.9));
    if (unsure)
        paintBadge(painter, frame, Qt::AlignTop | Qt::AlignLeft, Words::tr("unsure"), QRgb{0xFFC857});
    if (record.isReviewed())
        paintBadge(painter, frame, Qt::AlignTop | Qt::AlignLeft,
                   record.reviewed == record.named ? Words::tr("confirmed") : Words::tr("corrected"), QRgb{0x1F5F3A});
    if (!record.note.empty())
        paintBadge(painter, frame, Qt::AlignTop | Qt::AlignRight, Words::tr("note"), Qt::white);
    if (record.runsDisagree())
        paintBadge(painter, frame, Qt::AlignBottom | Qt::AlignLeft,
                   Words::tr("other run: %1").arg(toQt(survey.nameOf(record.compared))), QRgb{0x303030});
    painter.setOpacity(0.75);
    const QString tile = record.box.isWhole() ? QString() : QString(" · %1,%2").arg(record.box.x).arg(record.box.y);
    drawLine(painter, line.translated(0, line.height()), toQt(survey.photo(ref).name()) + tile, text, Qt::AlignLeft,
             Qt::ElideMiddle);
}

} // namespace weedscope::ui
