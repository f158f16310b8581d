#include "ui/finder/finder_form.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

namespace weedscope::ui {
namespace {

constexpr HsvRange leafGreen = {{60, 170}, {15, 100}, {10, 100}};

} // namespace

FinderForm::FinderForm(FinderSettings settings) : m_settings(std::move(settings)), m_layout(new QFormLayout(this))
{
    m_layout->setContentsMargins({});
    setFixedWidth(fontMetrics().averageCharWidth() * 58);
    addColour();
    const auto ofGreen = [this](int FinderSettings::* member) {
        return [=, this] { return m_settings.ranges.empty() ? &(m_settings.*member) : nullptr; };
    };
    addNumber(tr("Least excess &green"), "green", FinderSettings::greenLimits, {},
              ofGreen(&FinderSettings::excessGreen));
    addNumber(tr("Above the so&il's by"), "soil", FinderSettings::soilLimits, tr(" σ"),
              ofGreen(&FinderSettings::aboveSoil));
    findChild<QSpinBox*>("soil")->setSpecialValueText(tr("Off"));
    addNumber(tr("Least &hue"), "hue", FinderSettings::hueLimits, tr("°"), ofGreen(&FinderSettings::leastHue));
    addBounds(tr("Hue &from"), tr("Hue to"), "hue", &HsvRange::hue);
    addBounds(tr("Sa&turation from"), tr("Saturation to"), "saturation", &HsvRange::saturation);
    addBounds(tr("&Value from"), tr("Value to"), "value", &HsvRange::value);
    const auto setting = [this](int FinderSettings::* member) { return [=, this] { return &(m_settings.*member); }; };
    const QString pixels = tr(" px");
    addNumber(tr("Mask si&ze"), "detail", FinderSettings::detailLimits, pixels, setting(&FinderSettings::detail));
    addNumber(tr("&Median filter"), "median", FinderSettings::medianLimits, pixels, setting(&FinderSettings::median),
              2);
    addNumber(tr("C&losing"), "closing", FinderSettings::closingLimits, pixels, setting(&FinderSettings::closing), 2);
    addNumber(tr("Smallest &box"), "smallest", FinderSettings::smallestLimits, pixels,
              setting(&FinderSettings::smallest));
    addNumber(tr("Most &elongated"), "elongation", FinderSettings::elongationLimits, tr("%"),
              setting(&FinderSettings::elongation));
    findChild<QSpinBox*>("elongation")->setSpecialValueText(tr("Any"));
    addNumber(tr("Most in a stac&k"), "stack", FinderSettings::stackLimits, {}, setting(&FinderSettings::stack));
    addNumber(tr("Most bo&xes"), "boxes", FinderSettings::boxLimits, {}, setting(&FinderSettings::mostBoxes));
    settle();
}

void FinderForm::setSettings(const FinderSettings& settings)
{
    m_settings = settings;
    settle();
}

void FinderForm::settle()
{
    m_range = std::max(0, std::min(m_range, static_cast<int>(m_settings.ranges.size()) - 1));
    for (const auto& update : m_updates)
        update();
    Q_EMIT changed();
}

void FinderForm::addColour()
{
    auto* colour = new QComboBox;
    colour->setObjectName("colour");
    colour->addItems({tr("Excess green"), tr("HSV ranges")});
    connect(colour, &QComboBox::activated, this, [this](int row) {
        m_settings.ranges.resize(row == 0 ? 0 : std::max<std::size_t>(1, m_settings.ranges.size()), leafGreen);
        settle();
    });
    m_layout->addRow(tr("Colo&ur"), colour);

    auto* range = new QComboBox;
    auto* add = new QPushButton(tr("&Add"));
    auto* remove = new QPushButton(tr("&Remove"));
    range->setAccessibleName(tr("The range to change"));
    add->setObjectName("addRange");
    connect(range, &QComboBox::activated, this, [this](int row) {
        m_range = row;
        settle();
    });
    connect(add, &QPushButton::clicked, this, [this] {
        m_range = static_cast<int>(m_settings.ranges.size());
        m_settings.ranges.push_back(leafGreen);
        settle();
    });
    connect(remove, &QPushButton::clicked, this, [this] {
        m_settings.ranges.erase(m_settings.ranges.begin() + m_range);
        settle();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(range, 1);
    row->addWidget(add);
    row->addWidget(remove);
    m_layout->addRow(row);
    m_updates.emplace_back([=, this] {
        const int count = static_cast<int>(m_settings.ranges.size());
        colour->setCurrentIndex(count == 0 ? 0 : 1);
        m_layout->setRowVisible(row, count > 0);
        range->clear();
        for (int number = 1; number <= count; ++number)
            range->addItem(tr("Range %1 of %2").arg(number).arg(count));
        range->setCurrentIndex(m_range);
        add->setEnabled(count < FinderSettings::mostRanges);
        remove->setEnabled(count > 1);
    });
}

void FinderForm::addBounds(const QString& least, const QString& most, const char* name, Interval HsvRange::* part)
{
    const bool isHue = part == &HsvRange::hue;
    for (int Interval::* end : {&Interval::least, &Interval::most}) {
        const bool isLeast = end == &Interval::least;
        const QString key = name + QString(isLeast ? "From" : "To");
        addNumber(isLeast ? least : most, key, {0, isHue ? 360 : 100}, isHue ? tr("°") : tr("%"),
                  [=, this] { return m_settings.ranges.empty() ? nullptr : &(m_settings.ranges[m_range].*part.*end); });
        // Only hue is a circle, where "from" may lie above "to".
        if (!isHue)
            m_updates.emplace_back([=, this, number = findChild<QSpinBox*>(key)] {
                if (m_settings.ranges.empty())
                    return;
                const Interval bounds = m_settings.ranges[m_range].*part;
                const QSignalBlocker quiet(number);
                number->setRange(isLeast ? 0 : bounds.least, isLeast ? bounds.most : 100);
                number->setValue(bounds.*end);
            });
    }
}

void FinderForm::addNumber(const QString& label, const QString& name, Interval limits, const QString& unit,
                           const Place& place, int step)
{
    auto* slider = new QSlider(Qt::Horizontal);
    auto* number = new QSpinBox;
    auto* title = new QLabel(label);
    title->setBuddy(number);
    slider->setAccessibleName(QString(label).remove('&'));
    slider->setFocusPolicy(Qt::NoFocus);
    slider->setRange(limits.least, limits.most);
    number->setObjectName(name);
    number->setAccessibleName(slider->accessibleName());
    number->setRange(limits.least, limits.most);
    number->setSingleStep(step);
    number->setSuffix(unit);
    number->setKeyboardTracking(false);
    number->setFixedWidth(fontMetrics().averageCharWidth() * 13);
    connect(slider, &QSlider::valueChanged, number, &QSpinBox::setValue);
    connect(number, &QSpinBox::valueChanged, this, [=, this](int value) {
        if (int* setting = place())
            *setting = value + (value - limits.least) % step;
        settle();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(number);
    m_layout->addRow(title, row);
    m_updates.emplace_back([=, this] {
        const int* setting = place();
        m_layout->setRowVisible(row, setting != nullptr);
        const QSignalBlocker quietSlider(slider);
        const QSignalBlocker quietNumber(number);
        if (setting != nullptr) {
            slider->setValue(*setting);
            number->setValue(*setting);
        }
    });
}

} // namespace weedscope::ui
