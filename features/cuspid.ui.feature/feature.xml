<?xml version="1.0" encoding="UTF-8"?>
<!-- All that only the window needs. The commands start without any bundle that is named here. -->
<feature id="cuspid.ui.feature" label="Cuspid workbench" version="0.1.0.qualifier">
  <plugin id="cuspid.ui" version="0.0.0"/>
  <plugin id="cuspid.ui.viewer" version="0.0.0"/>

  <plugin id="com.github.weisj.jsvg" version="0.0.0"/>
  <plugin id="com.google.guava" version="0.0.0"/>
  <plugin id="com.google.guava.failureaccess" version="0.0.0"/>
  <plugin id="com.sun.jna" version="0.0.0"/>
  <plugin id="com.sun.jna.platform" version="0.0.0"/>
  <plugin id="jakarta.annotation-api" version="0.0.0"/>
  <plugin id="jakarta.inject.jakarta.inject-api" version="0.0.0"/>
  <plugin id="org.apache.aries.spifly.dynamic.bundle" version="0.0.0"/>
  <plugin id="org.apache.batik.css" version="0.0.0"/>
  <plugin id="org.apache.batik.i18n" version="0.0.0"/>
  <plugin id="org.eclipse.core.commands" version="0.0.0"/>
  <plugin id="org.eclipse.core.databinding" version="0.0.0"/>
  <plugin id="org.eclipse.core.databinding.observable" version="0.0.0"/>
  <plugin id="org.eclipse.core.databinding.property" version="0.0.0"/>
  <plugin id="org.eclipse.core.expressions" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.commands" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.contexts" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.di" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.di.annotations" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.di.extensions" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.di.extensions.supplier" version="0.0.0"/>
  <plugin id="org.eclipse.e4.core.services" version="0.0.0"/>
  <plugin id="org.eclipse.e4.emf.xpath" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.bindings" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.css.core" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.css.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.css.swt.theme" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.di" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.dialogs" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.model.workbench" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.services" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.widgets" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench.addons.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench.renderers.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench.swt" version="0.0.0"/>
  <plugin id="org.eclipse.e4.ui.workbench3" version="0.0.0"/>
  <plugin id="org.eclipse.elk.alg.common" version="0.0.0"/>
  <plugin id="org.eclipse.elk.alg.layered" version="0.0.0"/>
  <plugin id="org.eclipse.elk.core" version="0.0.0"/>
  <plugin id="org.eclipse.elk.graph" version="0.0.0"/>
  <plugin id="org.eclipse.emf.ecore.change" version="0.0.0"/>
  <plugin id="org.eclipse.emf.ecore.xmi" version="0.0.0"/>
  <plugin id="org.eclipse.equinox.event" version="0.0.0"/>
  <plugin id="org.eclipse.jface" version="0.0.0"/>
  <plugin id="org.eclipse.jface.databinding" version="0.0.0"/>
  <plugin id="org.eclipse.swt" version="0.0.0"/>
  <plugin id="org.eclipse.swt.svg" version="0.0.0"/>
  <plugin id="org.eclipse.urischeme" version="0.0.0"/>
  <plugin id="org.eclipse.xtext.xbase.lib" version="0.0.0"/>
  <plugin id="org.lwjgl" version="0.0.0"/>
  <plugin id="org.lwjgl.opengl" version="0.0.0"/>
  <plugin id="org.objectweb.asm" version="0.0.0"/>
  <plugin id="org.objectweb.asm.commons" version="0.0.0"/>
  <plugin id="org.objectweb.asm.tree" version="0.0.0"/>
  <plugin id="org.objectweb.asm.tree.analysis" version="0.0.0"/>
  <plugin id="org.objectweb.asm.util" version="0.0.0"/>
  <plugin id="org.osgi.service.event" version="0.0.0"/>
  <plugin id="xml-apis-ext" version="0.0.0"/>

  <plugin id="org.eclipse.swt.gtk.linux.x86_64" os="linux" ws="gtk" arch="x86_64" version="0.0.0"/>
  <plugin id="org.lwjgl.natives.linux" os="linux" ws="gtk" arch="x86_64" version="0.0.0"/>
  <plugin id="org.lwjgl.opengl.natives.linux" os="linux" ws="gtk" arch="x86_64" version="0.0.0"/>
  <plugin id="org.eclipse.swt.win32.win32.x86_64" os="win32" ws="win32" arch="x86_64" version="0.0.0"/>
  <plugin id="org.lwjgl.natives.windows" os="win32" ws="win32" arch="x86_64" version="0.0.0"/>
  <plugin id="org.lwjgl.opengl.natives.windows" os="win32" ws="win32" arch="x86_64" version="0.0.0"/>
  <plugin id="org.eclipse.swt.cocoa.macosx.aarch64" os="macosx" ws="cocoa" arch="aarch64" version="0.0.0"/>
  <plugin id="org.lwjgl.natives.macos.arm64" os="macosx" ws="cocoa" arch="aarch64" version="0.0.0"/>
  <plugin id="org.lwjgl.opengl.natives.macos.arm64" os="macosx" ws="cocoa" arch="aarch64" version="0.0.0"/>
</feature>
