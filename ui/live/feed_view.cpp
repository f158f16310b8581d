#include "ui/live/feed_view.h"

#include "ui/plots/sightings.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QBoxLayout>
#include <QStyle>
#include <QToolButton>

namespace weedscope::ui {

QColor feedColour(int feed)
{
    // Of Paul Tol's "bright" scheme.
    constexpr std::array<QRgb, 4> scheme = {0x4477AA, 0xEE6677, 0x228833, 0xCCBB44};
    return scheme[feed % scheme.size()];
}

FeedView::FeedView(int feed, const SourceAddress& source)
    : m_kind(source.kind())
    , m_heading(new QWidget)
    , m_state(plainLabel({}))
{
    const QString address = toText(source.name());
    const QString last = address.section('/', -1, -1, QString::SectionSkipEmpty);
    const QString title = tr("%1  %2").arg(feed + 1).arg(m_kind == SourceKind::Stream ? address : last);
    setAccessibleName(tr("Feed %1").arg(title));
    QPixmap line(14, 4);
    line.fill(feedColour(feed));
    auto* key = new QLabel;
    key->setPixmap(line);
    QLabel* name = headingLabel(title, 1);
    name->setToolTip(Qt::convertFromPlainText(address));
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_state->setObjectName(QString("feedState%1").arg(feed + 1));
    const auto button = [&](const char* id, QStyle::StandardPixmap icon, const QString& text) {
        auto* made = new QToolButton;
        made->setObjectName(id + QString::number(feed + 1));
        made->setIcon(style()->standardIcon(icon));
        made->setAutoRaise(true);
        made->setToolTip(text.arg(feed + 1));
        made->setAccessibleName(made->toolTip());
        return made;
    };
    QToolButton* enlarge = button("enlargeFeed", QStyle::SP_TitleBarMaxButton, tr("Show feed %1 alone"));
    QToolButton* remove = button("removeFeed", QStyle::SP_TitleBarCloseButton, tr("Remove feed %1"));
    enlarge->setCheckable(true);
    connect(enlarge, &QToolButton::toggled, this, &FeedView::enlarged);
    connect(remove, &QToolButton::clicked, this, &FeedView::removalWanted);

    auto* row = new QHBoxLayout(m_heading);
    row->setContentsMargins(2, 0, 0, 0);
    row->addWidget(key);
    for (QLabel* label : {name, m_state}) {
        label->setWordWrap(false);
        row->addWidget(label, label == name ? 1 : 0);
    }
    row->addWidget(enlarge);
    row->addWidget(remove);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_heading);
    layout->addStretch();
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    showStopped();
}

QRect FeedView::pictureFrame() const
{
    return rect().adjusted(0, m_heading->height(), 0, 0);
}

void FeedView::showFrame(SharedFrame frame, QImage picture, std::vector<std::string> classes)
{
    m_frame = std::move(frame);
    m_picture = std::move(picture);
    m_classes = std::move(classes);
    update(pictureFrame());
}

void FeedView::showState(const QString& state, const QString& trouble)
{
    m_state->setText(state);
    setAccessibleDescription(trouble.isEmpty() ? state : trouble);
    if (std::exchange(m_trouble, trouble) != trouble)
        update(pictureFrame());
}

void FeedView::showStatus(const FeedStatus& status)
{
    const SourceStatus& source = status.source;
    const auto troubled = [&](const QString& state) { showState(state, state + '\n' + toQt(source.reason)); };
    QString losses = tr("%L1 dropped").arg(source.dropped);
    if (source.damaged > 0)
        losses += tr(", %L1 damaged").arg(source.damaged);
    m_state->setToolTip(Qt::convertFromPlainText(toQt(source.lastDamage)));
    m_finished = source.state == SourceState::Ended || source.state == SourceState::Failed;
    switch (source.state) {
    case SourceState::Connecting:
        return showState(tr("Connecting"), tr("Connecting…"));
    case SourceState::Running:
        if (m_kind == SourceKind::Folder)
            return showState(tr("%L1 named, %2").arg(status.whole.frames).arg(losses),
                             status.whole.frames > 0 ? QString() : tr("Waiting for a photo"));
        return showState(tr("%1 × %2, %L3 fps, %4")
                             .arg(source.size.width)
                             .arg(source.size.height)
                             .arg(status.recent.framesPerSecond, 0, 'f', 0)
                             .arg(losses));
    case SourceState::Stalled:
        return troubled(tr("Stalled"));
    case SourceState::Lost:
        return troubled(tr("Reconnecting"));
    case SourceState::Ended:
        return showState(tr("Ended: %L1 named, %2").arg(status.whole.frames).arg(losses));
    case SourceState::Failed:
        return troubled(tr("Failed"));
    }
}

void FeedView::showStopped()
{
    if (!m_finished)
        showState(tr("Stopped"), m_frame ? QString() : tr("Press Start to watch"));
}

void FeedView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRect frame = pictureFrame();
    painter.fillRect(frame, QColor(0x1A, 0x1C, 0x1B));
    if (m_frame) {
        const QRect place = fitted(m_picture.size(), frame).toRect();
        painter.drawImage(place, m_picture);
        painter.setFont(scaled(font(), place.width() > 600 ? 1 : 0.85));
        drawSightings(painter, place, *m_frame, m_classes);
    }
    if (m_trouble.isEmpty())
        return;
    painter.fillRect(frame, QColor(0x1A, 0x1C, 0x1B, 190));
    painter.setFont(scaled(font(), 1.15));
    painter.setPen(Qt::white);
    painter.drawText(frame.adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, m_trouble);
}

} // namespace weedscope::ui
