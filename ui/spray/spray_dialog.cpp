#include "ui/spray/spray_dialog.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "ui/plots/drawing.h"
#include "ui/widgets/labels.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QGroupBox>
#include <QLineEdit>
#include <QListWidget>
#include <QSettings>

#include <type_traits>

namespace weedscope::ui {
namespace {

// All that is remembered. An entered speed is not, since it would be wrong on another day.
template <class Visit> void forEachRemembered(SpraySettings& settings, const Visit& visit)
{
    visit("viewWidth", settings.viewWidthMm);
    visit("viewHeight", settings.viewHeightMm);
    visit("ahead", settings.ahead);
    visit("nozzleDistance", settings.nozzleDistanceMm);
    visit("lanes", settings.lanes);
    visit("margin", settings.marginMm);
    visit("delay", settings.delayMs);
    visit("oldest", settings.oldestMs);
    visit("log", settings.logFile);
    visit("broker", settings.mqtt.broker);
    visit("topic", settings.mqtt.topic);
    visit("user", settings.mqtt.user);
    visit("passwordFile", settings.mqtt.passwordFile);
    visit("caFile", settings.mqtt.caFile);
}

void remember(SpraySettings settings)
{
    QSettings stored;
    stored.beginGroup("spray");
    forEachRemembered(settings, [&]<class Value>(const char* key, const Value& value) {
        if constexpr (std::is_same_v<Value, std::string>)
            stored.setValue(key, toQt(value));
        else
            stored.setValue(key, static_cast<double>(value));
    });
}

QFormLayout* addGroup(QBoxLayout& columns, const QString& title)
{
    auto* group = new QGroupBox(title);
    columns.addWidget(group, 1);
    return new QFormLayout(group);
}

template <class Take>
QDoubleSpinBox* addNumber(QFormLayout& form, const QString& label, const char* name, double value, SprayLimits limits,
                          const QString& unit, const Take& take)
{
    auto* number = new QDoubleSpinBox;
    number->setObjectName(name);
    number->setDecimals(0);
    number->setRange(limits.least, limits.most);
    number->setSuffix(unit);
    number->setValue(value);
    QObject::connect(number, &QDoubleSpinBox::valueChanged, number, take);
    form.addRow(label, number);
    return number;
}

} // namespace

SpraySettings rememberedSpraySettings()
{
    SpraySettings settings;
    QSettings stored;
    stored.beginGroup("spray");
    forEachRemembered(settings, [&]<class Value>(const char* key, Value& value) {
        if (!stored.contains(key))
            return;
        if constexpr (std::is_same_v<Value, std::string>)
            value = stored.value(key).toString().toStdString();
        else if constexpr (std::is_same_v<Value, Ahead>)
            value = static_cast<Ahead>(std::clamp(stored.value(key).toInt(), 0, static_cast<int>(Ahead::Left)));
        else
            value = stored.value(key).value<Value>();
    });
    return settings;
}

SprayDialog::SprayDialog(SpraySettings settings, std::vector<std::string> classes, QWidget* parent)
    : QDialog(parent)
    , m_settings(std::move(settings))
    , m_classes(std::move(classes))
    , m_problem(plainLabel({}))
{
    setWindowTitle(tr("Spray events"));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(plainLabel(tr("Tick the species to spray; with none, spraying is off. An unsure or stale result "
                                    "never sprays, and nothing does while the speed is unknown.")));
    auto* columns = new QHBoxLayout;
    layout->addLayout(columns, 1);
    addSpecies(*addGroup(*columns, tr("&Species")));
    addRig(*addGroup(*columns, tr("Machine")));
    addOutputs(*addGroup(*columns, tr("Send the events to")));
    m_problem->setObjectName("problem");
    m_problem->setFont(scaled(font(), 1, true));
    layout->addWidget(m_problem);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &SprayDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    layout->addWidget(buttons);
    resize(1040, 440);
}

void SprayDialog::addSpecies(QFormLayout& form)
{
    auto* list = new QListWidget;
    list->setAccessibleName(tr("Species to spray"));
    list->setMinimumWidth(160);
    for (const std::string& name : m_classes)
        (new QListWidgetItem(toQt(name), list))
            ->setCheckState(std::ranges::count(m_settings.species, nameKey(name), nameKey) > 0 ? Qt::Checked
                                                                                               : Qt::Unchecked);
    const auto take = [this, list] {
        m_settings.species.clear();
        for (int row = 0; row < list->count(); ++row)
            if (list->item(row)->checkState() == Qt::Checked)
                m_settings.species.push_back(m_classes[row]);
    };
    connect(list, &QListWidget::itemChanged, this, take);
    take();
    form.addRow(list);
}

void SprayDialog::addRig(QFormLayout& form)
{
    const auto add = [&](const QString& label, const char* name, double& value, SprayLimits limits,
                         const QString& unit) {
        return addNumber(form, label, name, value, limits, unit, [&value](double typed) { value = typed; });
    };
    const QString mm = tr(" mm");
    const QString ms = tr(" ms");
    QDoubleSpinBox* speed =
        addNumber(form, tr("&Ground speed"), "speed", 0, {0, SpraySettings::speedLimits.most}, tr(" km/h"),
                  [this](double kmh) { m_settings.speedKmh = kmh > 0 ? std::optional(kmh) : std::nullopt; });
    speed->setDecimals(1);
    speed->setSpecialValueText(tr("From the position"));
    speed->setValue(m_settings.speedKmh.value_or(0));
    QDoubleSpinBox* distance = add(tr("View's middle to the &nozzles"), "nozzleDistance", m_settings.nozzleDistanceMm,
                                   {0, SpraySettings::lengthLimits.most}, mm);
    distance->setSpecialValueText(tr("Not measured"));
    add(tr("&Width of the view"), "viewWidth", m_settings.viewWidthMm, SpraySettings::lengthLimits, mm);
    add(tr("&Height of the view"), "viewHeight", m_settings.viewHeightMm, SpraySettings::lengthLimits, mm);
    auto* ahead = new QComboBox;
    ahead->addItems({tr("Top"), tr("Right"), tr("Bottom"), tr("Left")});
    ahead->setCurrentIndex(static_cast<int>(m_settings.ahead));
    connect(ahead, &QComboBox::currentIndexChanged, this,
            [this](int row) { m_settings.ahead = static_cast<Ahead>(row); });
    form.addRow(tr("&Edge that faces forward"), ahead);
    addNumber(form, tr("&Lanes for each camera"), "lanes", m_settings.lanes, SpraySettings::laneLimits, {},
              [this](double lanes) { m_settings.lanes = qRound(lanes); });
    add(tr("&Margin before and after"), "margin", m_settings.marginMm, SpraySettings::marginLimits, mm);
    add(tr("&Delay of camera and valve"), "delay", m_settings.delayMs, SpraySettings::delayLimits, ms);
    add(tr("A result is stale &after"), "oldest", m_settings.oldestMs, SpraySettings::ageLimits, ms);
}

void SprayDialog::addOutputs(QFormLayout& form)
{
    const auto add = [&](const QString& label, const char* name, std::string& value, const QString& hint) {
        auto* line = new QLineEdit(toQt(value));
        line->setObjectName(name);
        line->setPlaceholderText(hint);
        line->setMinimumWidth(200);
        connect(line, &QLineEdit::textChanged, this,
                [&value](const QString& text) { value = text.trimmed().toStdString(); });
        form.addRow(label, line);
    };
    add(tr("&File of JSON lines"), "log", m_settings.logFile, tr("None"));
    add(tr("MQTT &broker"), "broker", m_settings.mqtt.broker, "mqtt://HOST:1883");
    add(tr("&Topic"), "topic", m_settings.mqtt.topic, {});
    add(tr("&User"), "user", m_settings.mqtt.user, tr("None"));
    add(tr("&Password file"), "passwordFile", m_settings.mqtt.passwordFile, tr("None"));
    add(tr("Ce&rtificate authority"), "caFile", m_settings.mqtt.caFile, tr("The system's, for mqtts://"));
}

void SprayDialog::accept()
{
    try {
        checkSpraySettings(m_settings, m_classes);
    } catch (const Error& error) {
        m_problem->setText(tr("Not yet: %1.").arg(toQt(error.what())));
        return;
    }
    remember(m_settings);
    QDialog::accept();
}

} // namespace weedscope::ui
