<?xml version="1.0" encoding="UTF-8"?>
<website base="http://127.0.0.1:8080/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:noNamespaceSchemaLocation="../../docs/navigation-model.xsd">
  <home id="welcome">
    <assert type="textPresent" value="here to be tested"/>
  </home>
  <state id="form">
    <assert locator="accidents" type="value" value=""/>
    <data locator="name" required="true" stereotype="name"/>
    <data locator="accidents" ref="safe"><value>0</value><value>2</value></data>
    <data locator="accidents" ref="risky" value="3"/>
    <data locator="gender" type="select" value="female"/>
    <data locator="value" value="20000"/>
  </state>
  <state id="accepted">
    <assert locator="quote" type="text" value="Quote for ${name}"/>
    <assert locator="premium" type="text" value="1000"/>
  </state>
  <state id="refused">
    <assert type="textPresent" value="not eligible"/>
    <assert type="textNotPresent" value="Accepted"/>
  </state>

  <transition from="welcome">
    <action target="Insure a car" event="click"/>
    <to state="form"/>
  </transition>
  <transition from="form">
    <action target="value" event="keypress" key="Enter"/>
    <to state="refused" id="risky"/>
    <to state="accepted" id="safe" weight="9"/>
  </transition>
</website>
